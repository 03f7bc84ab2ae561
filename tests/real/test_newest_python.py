"""All the usual tests, on the newest Python that can be had. THRESHOLDLAB_NEWEST_TESTS names fewer."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.browser.harness import ROOT

UV = [sys.executable, "-m", "uv", "--quiet"]


def newest_python(folder):
    """conda-forge's where micromamba is installed, and otherwise one that uv fetches."""
    if shutil.which("micromamba"):
        subprocess.run(
            ["micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", "python"], check=True
        )
        return folder / "bin" / "python"
    subprocess.run([*UV, "python", "install", "--no-bin", "--install-dir", folder], check=True)
    return max(folder.glob("*/bin/python3"))


@pytest.mark.timeout(3600)
def test_the_tests_pass_on_the_newest_python(tmp_path):
    python = tmp_path / "venv" / "bin" / "python"
    subprocess.run(
        [*UV, "venv", "--python", newest_python(tmp_path / "python"), tmp_path / "venv"], check=True
    )
    libraries = ["-r", "requirements.txt", "--group", "dev", "uv"]
    subprocess.run(
        [*UV, "pip", "install", "--python", python, "--compile-bytecode", *libraries], cwd=ROOT, check=True
    )
    subprocess.run([python, "--version"], check=True)
    tests = os.environ.get("THRESHOLDLAB_NEWEST_TESTS", "-n 2 --dist loadfile").split()
    assert subprocess.run([python, "-m", "pytest", "-q", *tests], cwd=ROOT).returncode == 0
