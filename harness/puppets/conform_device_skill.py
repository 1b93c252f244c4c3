"""A skill for core or the launcher to load. Its calls are SKILL_ID.go, .can_answer and .fall_back."""

from typing import Any

from conform_puppet import forward
from ovos_workshop.skills.fallback import FallbackSkill


class DeviceSkill(FallbackSkill):
    def initialize(self) -> None:
        self.register_intent_file("go.intent", self.go)
        self.register_fallback(self.fall_back, 50)

    def go(self, message: Any) -> Any:
        return forward(f"{self.skill_id}.go", None, self=self, message=message)

    def can_answer(self, message: Any) -> Any:
        return forward(f"{self.skill_id}.can_answer", False, self=self, message=message)

    def fall_back(self, message: Any) -> Any:
        return forward(f"{self.skill_id}.fall_back", True, self=self, message=message)
