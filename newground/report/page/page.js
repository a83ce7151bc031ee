const byId = (id) => document.getElementById(id);
const grid = byId("grid");
const rows = [...grid.tBodies[0].rows].map((row) => ({
  row,
  name: row.cells[0].textContent.toLowerCase(),
  links: [...row.querySelectorAll("a")],
}));

function filter() {
  const boxes = document.querySelectorAll("#filters input[value]:checked");
  const kinds = new Set([...boxes].map((box) => box.value));
  const text = byId("search").value.trim().toLowerCase();
  const mode = byId("mode").value;
  let shown = 0;
  for (const { row, name, links } of rows) {
    const before = shown;
    for (const link of links) {
      const isInMode = mode === "" || link.parentNode.cellIndex === Number(mode) + 1;
      const isShown = isInMode && kinds.has(link.classList[0]) && name.includes(text);
      link.hidden = byId(link.hash.slice(1)).hidden = !isShown;
      shown += isShown;
    }
    row.hidden = shown === before;
  }
  grid.classList.toggle("times", byId("times").checked);
  byId("shown").value = `${shown} shown`;
}

function markChosen() {
  for (const { links } of rows) {
    for (const link of links) link.classList.toggle("chosen", link.hash === location.hash);
  }
  byId("details").classList.toggle("single", document.querySelector("section:target") !== null);
  const programs = document.querySelector("section:target details");
  if (programs) programs.open = true;
}

byId("filters").addEventListener("input", filter);
byId("mode").addEventListener("change", filter);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", markChosen);
addEventListener("pageshow", () => {
  filter();
  markChosen();
});
