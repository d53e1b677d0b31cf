"""Figures and tables for LaTeX. The browser makes SVG and PNG, in ui/canvas/web/export."""
