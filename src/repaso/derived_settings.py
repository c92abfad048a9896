"""What follows from the settings, for the validated ones and for their quick copy alike."""

from datetime import tzinfo
from typing import TYPE_CHECKING, Any

from repaso.backends import BACKENDS, Traits
from repaso.clock import zone_named
from repaso.places import Places


class Derived:
    if TYPE_CHECKING:
        paths: Any
        model: Any
        schedule: Any

    @property
    def places(self) -> Places:
        return Places(self.paths.memory, self.paths.state)

    @property
    def traits(self) -> Traits:
        """Of the chosen backend."""
        return BACKENDS[self.model.backend]

    @property
    def zone(self) -> tzinfo:
        return zone_named(self.schedule.timezone)
