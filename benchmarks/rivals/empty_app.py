"""The least that a Streamlit page with pandas can cost."""

import pandas as pd
import streamlit as st

st.html(f'<p id="ready">{pd.__version__}</p>')
