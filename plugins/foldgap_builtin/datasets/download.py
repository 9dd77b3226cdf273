"""Data files that cannot be shipped: found in the user's data folder, or downloaded once."""

import logging
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path

import foldgap

_SECONDS_TO_CONNECT = 5
_SECONDS_TO_ANSWER = 20


@dataclass(frozen=True)
class Remote:
    name: str
    url: str
    sha256: str
    page: str
    """Where a person can get the file."""

    def fetch(self) -> Path:
        if found := foldgap.find_in_data_folder(self.name):
            if not self._is_intact(found):
                raise foldgap.Problem(
                    f"{found} is not the published file (its sha256 differs); get it again from {self.page}, "
                    'or read your own version with use = "file"'
                )
            return found
        cached = user_cache_path("foldgap") / self.name
        # Checked here because importing pooch takes longer than a whole run from the store should.
        if not (cached.is_file() and self._is_intact(cached)):
            self._download(cached)
        return cached

    def _is_intact(self, path: Path) -> bool:
        return sha256(path.read_bytes()).hexdigest() == self.sha256

    def _download(self, target: Path) -> None:
        import pooch

        pooch.get_logger().setLevel(logging.WARNING)
        downloader = pooch.HTTPDownloader(timeout=(_SECONDS_TO_CONNECT, _SECONDS_TO_ANSWER))
        try:
            pooch.retrieve(self.url, f"sha256:{self.sha256}", target.name, target.parent, downloader=downloader)
        except (OSError, ValueError) as error:
            cause = "what arrived has the wrong sha256" if type(error) is ValueError else type(error).__name__
            raise FileNotFoundError(
                f"{self.name} could not be downloaded ({cause}); get it from {self.page} and save it as {target}, "
                "or in a folder that the environment variable FOLDGAP_DATA names"
            ) from error
