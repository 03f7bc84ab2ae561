"""Threshold Lab: the navigation and the server around it."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from pages.parts import frame
from pages.parts.hosting import lifespan
from pages.parts.hosting.middleware import VisitorMiddleware
from pages.parts.hosting.proxy import ProxyMiddleware

PAGES = (
    "labels",
    "threshold",
    "data",
    "model",
    "imbalance",
    "evidence",
    "classes",
    "export",
    "check",
    "lessons",
    "calculator",
)


def main() -> None:
    frame.begin()
    folder = Path(__file__).parent / "pages"
    pages = [
        st.Page(
            folder / f"{name}.py",
            title=name.title(),
            default=name == "threshold",
            visibility="visible" if frame.applies(name) else "hidden",
        )
        for name in PAGES
    ]
    frame.show(st.navigation(pages, position="top"))


app = st.App(
    main,
    middleware=[Middleware(ProxyMiddleware), Middleware(VisitorMiddleware)],
    lifespan=lifespan.lifespan,
    on_script_error=frame.apologise,
)

if __name__ == "__main__":
    main()
