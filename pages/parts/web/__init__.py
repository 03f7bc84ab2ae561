"""The pages' own scripts and style sheets."""

from pathlib import Path
from typing import Any

import streamlit as st

from core.views.explorer.bundle import script

FOLDER = Path(__file__).parent


def read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def add_styles(*sheets: str) -> None:
    st.html(f"<style>{''.join(sheets)}</style>")


def component(name: str) -> Any:
    """The Streamlit component that runs NAME.js."""
    return st.components.v2.component(name, js=script(FOLDER / f"{name}.js"))
