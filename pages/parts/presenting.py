"""Present mode, which the address holds."""

import streamlit as st


def is_presenting() -> bool:
    return st.query_params.get("present") == "1"


def set_presenting(is_on: bool) -> None:
    if is_on:
        st.query_params["present"] = "1"
    else:
        st.query_params.pop("present", None)
