import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet"]
ALONE = ["--no-deps", "--no-build-isolation"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_outside_the_checkout_without_java(source, tmp_path):
    if source == "wheel":
        subprocess.run([*PIP, "wheel", *ALONE, "--wheel-dir", tmp_path, ROOT], check=True)
        package = next(tmp_path.glob("*.whl"))
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("needs a git checkout")
    site = tmp_path / "site"
    subprocess.run([*PIP, "install", *ALONE, "--target", site, package], check=True)
    assert not (site / "agents").exists()

    env = os.environ | {"PYTHONPATH": str(site), "PATH": "", "JAVA_HOME": "", "COLUMNS": "200"}
    where = "from kgfe.folders import bundled; print(bundled('reasoner'))"
    found, demo = (
        subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=env, text=True)
        for arguments in (["-c", where], ["-m", "kgfe", "demo"])
    )
    assert Path(found.strip()).is_relative_to(site)
    assert "rejected" in demo.lower()
