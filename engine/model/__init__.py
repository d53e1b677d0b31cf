"""Graphs, nodes, networks, findings and scenes: the values that everything else works on."""
