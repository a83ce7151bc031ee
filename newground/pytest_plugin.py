"""`pytest --newground FOLDER`. pytest loads this on every start, so it holds only the options."""

import pytest

_OPTIONS = {
    "newground": ("FOLDER", "Make each check of the cases in this folder a test."),
    "newground_mode": ("MODE", "Check this built-in rewriting. The default is all of them."),
    "newground_rewriter": ("CMD", "Check this tool in place of the modes."),
    "newground_base": ("REV", "Compare each encoding with its own text in this git revision."),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("newground", "checking answer set programs")
    for name, (metavar, text) in _OPTIONS.items():
        flag = f"--{name.replace('_', '-')}"
        if metavar in ("CMD", "REV"):
            group.addoption(flag, metavar=metavar, help=text)
            parser.addini(name, text)
        else:
            group.addoption(flag, action="append", metavar=metavar, help=text)
            parser.addini(name, text, "args")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("newground") or config.getini("newground"):
        from newground.pytest_items import Suite

        config.addinivalue_line("markers", "newground: a check of an answer set program")
        config.pluginmanager.register(Suite(config), "newground-suite")
    elif any(map(config.getoption, _OPTIONS)):
        raise pytest.UsageError("the other --newground options need --newground FOLDER")
