"""The graph questions that programs raise: what is on a cycle, and what can be reached."""

from collections.abc import Container, Hashable, Iterable, Mapping
from typing import TypeVar

import rustworkx

T = TypeVar("T", bound=Hashable)


def components(edges: Mapping[T, Iterable[T]]) -> list[list[T]]:
    """Strongly connected components of the keys, each after all that it has an edge to."""
    nodes = list(edges)
    index = {node: position for position, node in enumerate(nodes)}
    graph: rustworkx.PyDiGraph[T, None] = rustworkx.PyDiGraph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from_no_data(
        [(index[a], index[b]) for a, targets in edges.items() for b in targets if b in index]
    )
    return [[nodes[i] for i in group] for group in rustworkx.strongly_connected_components(graph)]


def cycles(edges: list[tuple[int, int]]) -> list[list[int]]:
    """The strongly connected components that have a cycle. Nodes are small numbers."""
    graph: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
    graph.extend_from_edge_list(edges)
    if rustworkx.is_directed_acyclic_graph(graph):  # quicker, and most programs are tight
        return []
    groups = rustworkx.strongly_connected_components(graph)
    looped = {source for source, target in edges if source == target}
    return [group for group in groups if len(group) > 1 or group[0] in looped]


def reachable(
    start: Iterable[T], edges: Mapping[T, Iterable[T]], known: Container[T] = ()
) -> set[T]:
    """The search neither enters nor returns the `known` nodes."""
    found = {node for node in start if node not in known}
    stack = list(found)
    while stack:
        for target in edges.get(stack.pop(), ()):
            if target not in found and target not in known:
                found.add(target)
                stack.append(target)
    return found
