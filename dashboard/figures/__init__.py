"""Plotly figures as plain dictionaries: pure functions of results, with no Dash in them."""
