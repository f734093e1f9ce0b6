"""Which packages may import which, what they export, and that the manual's links lead somewhere."""

import ast
import importlib
import inspect
import re
import sys

import pytest

from .installed import ROOT

MAY_IMPORT = {
    "hdl": set(),
    "firmware": set(),
    "sim": {"hdl", "firmware"},
    "constraints": {"hdl", "firmware"},
    "cli": {"hdl", "firmware", "sim", "constraints"},
}
PUBLIC = {
    "hdl": "CDP1802 CDP1861 CLOCK_HZ Console StateCode",
    "firmware": "Cartridge FirmwareError Program assemble load_cartridge load_system_rom",
    "sim": "Frame KeyScript Machine Picture Registers SimulationError",
    "constraints": "",
    "cli": "main",
}


def imports(package):
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                inside = ["studio2", *path.relative_to(ROOT).parts][: -node.level]
                base = ".".join([*inside, *filter(None, [node.module])])
                yield from (f"{base}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_go_one_way(package):
    names = [name.split(".") for name in imports(package)]
    assert {name[1] for name in names if name[0] == "studio2"} - {package} <= MAY_IMPORT[package]
    others = {name[0] for name in names} - {"studio2", *sys.stdlib_module_names}
    assert "tests" not in others and (package != "hdl" or others == {"amaranth"})


@pytest.mark.parametrize("package", PUBLIC)
def test_the_public_names_are_deliberate(package):
    module = importlib.import_module(f"studio2.{package}")
    assert sorted(getattr(module, "__all__", [])) == sorted(PUBLIC[package].split())
    exposed = (name for name, item in vars(module).items() if not inspect.ismodule(item))
    assert {name for name in exposed if name[0] != "_"} <= set(PUBLIC[package].split())


def test_every_link_in_the_manual_has_its_target():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            if anchor:
                headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                slugs = [
                    re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings
                ]
                assert anchor in slugs, f"{page.name}: {file}#{anchor}"
