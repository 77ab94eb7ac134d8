"""Writes _core.pyi beside the compiled module. Usage: write_stub.py MODULE"""

import importlib.util
import re
import sys
from pathlib import Path

from nanobind.stubgen import StubGen


def main() -> None:
    path = Path(sys.argv[1])
    spec = importlib.util.spec_from_file_location("transect._core", path)
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    generator = StubGen(module, include_private=True)
    generator.put(module)
    # The module makes its arrays and tuples at run time, so it cannot say what they hold.
    text = re.sub(r"(->|:) (object|tuple|list|Callable)\b(?!\[)", r"\1 Any", generator.get())
    stub = path.with_name("_core.pyi")
    stub.unlink(missing_ok=True)
    stub.write_text(f"# mypy: ignore-errors\nfrom typing import Any\n{text}")


if __name__ == "__main__":
    main()
