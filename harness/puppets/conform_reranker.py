"""A reranker for the common query plugin."""

from typing import Any

from conform_puppet import forward
from ovos_plugin_manager.templates.solvers import MultipleChoiceSolver


class Reranker(MultipleChoiceSolver):
    def rerank(self, query: str, options: list[str], lang: str | None = None, return_index: bool = False) -> Any:
        return forward("reranker.rerank", [], query=query, options=options, lang=lang)
