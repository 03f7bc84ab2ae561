"""Frees what Streamlit would keep until a tab closes, outside the workspace's limits."""

from contextlib import suppress
from typing import Any

from streamlit.runtime.scriptrunner import get_script_run_ctx


def release_uploads() -> None:
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def release_old_widgets() -> None:
    """Every widget ever drawn keeps its callback, and through that the table it was drawn for."""
    context: Any = get_script_run_ctx()
    # These names are private. If they move, a test fails and memory grows, but the app still works.
    with suppress(AttributeError):
        widgets = context.session_state._state._new_widget_state
        in_use = {*widgets.states, *context.shared.widget_ids_this_run.snapshot()}
        for widget in widgets.widget_metadata.keys() - in_use:
            del widgets.widget_metadata[widget]
