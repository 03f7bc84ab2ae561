"""Every figure of a typed confusion matrix. It needs no table, and its address holds all that was typed."""

from urllib.parse import urlencode

import streamlit as st

from core.views.explorer.calculator import calculator_setup
from core.views.explorer.scene import pack
from pages.parts import explorer

link = urlencode({name: st.query_params.get_all(name) for name in st.query_params}, doseq=True)
explorer.show("calculator", pack(calculator_setup()), {"link": link}, mount="calculator_mount")
