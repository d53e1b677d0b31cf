"""The board inside Streamlit: its navigation, one component, and the `bayesboard` command."""
