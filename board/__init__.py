"""The application, with no host in it. docs/architecture.md says how its layers fit."""

from .channel.session import Session

__all__ = ["Session"]
