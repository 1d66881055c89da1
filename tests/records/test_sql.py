"""SQL names its columns, so that a migration can add one without breaking a statement elsewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
UNNAMED = re.compile(r"\bINTO\s+\S+\s+(VALUES|SELECT)\b|\b(SELECT|RETURNING)\s+(\w+\.)?\*")


@pytest.mark.parametrize("folder", ["bot", "data", "benchmarks", "testkit"])
def test_every_statement_names_its_columns(folder):
    files = [path for path in (ROOT / folder).rglob("*") if path.suffix in (".py", ".sql")]
    assert files
    assert not [f"{path.name}: {found[0]}" for path in files for found in UNNAMED.finditer(path.read_text("utf-8"))]
