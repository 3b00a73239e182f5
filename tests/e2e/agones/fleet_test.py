"""Plays the manifests in docker/ on a stand-in for Agones' controllers.

The stand-in follows Agones' guides to fleet updates, allocation and autoscaling. It knows only the
fields that decide where a player goes, and its servers start at once.
"""

import math
import unittest
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import]

DOCKER = Path(__file__).resolve().parents[3] / "docker"


def spec_of(name: str) -> Any:
    return yaml.safe_load((DOCKER / name).read_text(encoding="utf-8"))["spec"]


FLEET, AUTOSCALER, ALLOCATION = map(spec_of, ("fleet.yaml", "autoscaler.yaml", "allocation.yaml"))
CAPACITY: int = FLEET["template"]["spec"]["lists"]["players"]["capacity"]


@dataclass
class Server:
    version: int
    state: str = "Ready"
    players: int = 0
    labels: dict[str, str] = field(default_factory=lambda: {"agones.dev/fleet": "switchback"})

    def matches(self, selector: Any) -> bool:
        wanted_places = selector.get("lists", {}).get("players", {}).get("minAvailable", 0)
        return (self.state == selector.get("gameServerState", "Ready")
                and CAPACITY - self.players >= wanted_places
                and selector.get("matchLabels", {}).items() <= self.labels.items()
                and all({"Exists": True, "DoesNotExist": False}[rule["operator"]]
                        == (rule["key"] in self.labels)
                        for rule in selector.get("matchExpressions", [])))


class Cluster:
    def __init__(self) -> None:
        self.version = 1
        self.servers: list[Server] = []
        self.scale(FLEET.get("replicas", 0))

    def in_use(self) -> list[Server]:
        return [server for server in self.servers if server.state == "Allocated"]

    def scale(self, replicas: int) -> None:
        """Servers in use count as replicas, and are never removed."""
        kept = self.in_use()
        self.servers = kept + [Server(self.version) for _ in range(replicas - len(kept))]

    def autoscale(self) -> None:
        policy = AUTOSCALER["policy"]
        if policy["type"] == "Buffer":
            buffer = policy["buffer"]
            wanted = max(len(self.in_use()) + buffer["bufferSize"], buffer["minReplicas"])
            self.scale(min(wanted, buffer["maxReplicas"]))
        elif self.servers:  # before Agones 1.45, a List policy cannot grow a fleet from nothing
            places = sum(server.players for server in self.servers) + policy["list"]["bufferSize"]
            self.scale(math.ceil(places / CAPACITY))

    def update(self) -> None:
        self.version += 1
        for server in self.in_use():
            server.labels |= FLEET.get("allocationOverflow", {}).get("labels", {})
        self.scale(len(self.servers))

    def join(self) -> Server | None:
        for selector in ALLOCATION["selectors"]:
            for server in self.servers:
                if server.matches(selector):
                    server.state = "Allocated"
                    server.players += 1
                    return server
        return None

    def fill(self, players: int) -> list[int | None]:
        """The version that each player gets, with a round of the autoscaler before each."""
        versions = []
        for _ in range(players):
            self.autoscale()
            server = self.join()
            versions.append(server.version if server else None)
        return versions


class Manifests(unittest.TestCase):
    def test_a_new_fleet_takes_a_player_before_any_autoscaling(self) -> None:
        self.assertIsNotNone(Cluster().join())

    def test_players_fill_one_server_before_the_next(self) -> None:
        cluster = Cluster()
        cluster.fill(3 * CAPACITY + 1)
        self.assertEqual([server.players for server in cluster.in_use()], [CAPACITY] * 3 + [1])

    def test_after_an_update_all_go_to_new_servers_however_empty_the_old(self) -> None:
        cluster = Cluster()
        cluster.fill(10 * CAPACITY)
        for server in cluster.in_use():
            server.players = 1
        cluster.update()
        self.assertEqual(set(cluster.fill(5 * CAPACITY)), {2})

    def test_an_old_server_takes_a_player_who_has_no_other_place(self) -> None:
        cluster = Cluster()
        cluster.fill(1)
        cluster.update()
        cluster.scale(1)
        server = cluster.join()
        self.assertEqual(server and server.version, 1)

    def test_the_list_has_as_many_places_as_the_server(self) -> None:
        (container,) = FLEET["template"]["spec"]["template"]["spec"]["containers"]
        self.assertIn({"name": "SWITCHBACK_MAX_PLAYERS", "value": str(CAPACITY)}, container["env"])


if __name__ == "__main__":
    unittest.main()
