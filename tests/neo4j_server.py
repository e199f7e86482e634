"""A real Neo4j for tests and benchmarks: fetched once with Maven, run as a process that listens on loopback only.

SCTRACK_TEST_NEO4J picks the release: a key of RELEASES, or a full version.
"""

import os
import re
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

RELEASES = {"5.26": "5.26.30", "2026": "2026.08.1"}
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sctrack"
START_SECONDS = 240

POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>sctrack</groupId><artifactId>test-server</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{version}</version></dependency>
  </dependencies>
</project>
"""


class Unavailable(Exception):
    """This machine lacks what it takes to run Neo4j."""


class Neo4jServer:
    def __init__(self, home, heap):
        release = os.environ.get("SCTRACK_TEST_NEO4J") or "5.26"
        self.version = RELEASES.get(release, release)
        self.home, self.password, self.process = Path(home), secrets.token_hex(12), None
        self.port = free_port()
        self.uri = f"bolt://127.0.0.1:{self.port}"
        self.environment = {"NEO4J_USERNAME": "neo4j", "NEO4J_PASSWORD": self.password, "NEO4J_DATABASE": "neo4j"}

        is_five = self.version.startswith("5.")
        java = find_java(17 if is_five else 21)
        main = "org.neo4j.server." + ("CommunityEntryPoint" if is_five else "Neo4jCommunity")
        self.command = [java, f"-Xmx{heap}", "-cp", str(fetch(self.version) / "*"), main]
        self.command += [f"--home-dir={self.home}", f"--config-dir={self.home / 'conf'}"]
        settings = {
            "server.default_listen_address": "127.0.0.1",
            "server.bolt.enabled": "true",
            "server.bolt.listen_address": f"127.0.0.1:{self.port}",
            "server.bolt.advertised_address": f"127.0.0.1:{self.port}",
            "server.http.enabled": "false",
            "server.bolt.telemetry.enabled": "false",
            "server.memory.pagecache.size": "1g",
            "dbms.usage_report.enabled": "false",
            "dbms.security.auth_enabled": "true",
            "db.tx_log.preallocate": "false",
        }
        if not is_five:
            settings |= {"dbms.fleet_manager.enabled": "false", "server.fleet_discovery.enabled": "false"}
        (self.home / "conf").mkdir(parents=True)
        (self.home / "conf" / "neo4j.conf").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))

    def start(self):
        """Also starts a killed server again, with its data."""
        log = self.home / "console.log"
        first = not log.exists()
        with log.open("w") as output:
            self.process = subprocess.Popen(self.command, stdout=output, stderr=subprocess.STDOUT)
        deadline = time.monotonic() + START_SECONDS
        while not listening(self.port):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"Neo4j {self.version} did not start:\n{log.read_text()[-2000:]}")
            time.sleep(0.1)
        if first:
            with self.driver("neo4j") as driver:
                change = "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $new"
                driver.execute_query(change, new=self.password, database_="system")
        self.run("RETURN 1")

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def driver(self, password=None):
        from neo4j import GraphDatabase

        return GraphDatabase.driver(
            self.uri, auth=("neo4j", password or self.password), notifications_min_severity="OFF"
        )

    def run(self, cypher, **parameters):
        """What someone with Neo4j's own tools would get."""
        with self.driver() as driver, driver.session(database="neo4j") as session:
            return session.run(cypher, parameters).values()

    def empty(self):
        self.run("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 10000 ROWS")


@contextmanager
def running_neo4j(heap="2g"):
    with tempfile.TemporaryDirectory(prefix="sctrack-neo4j-") as home:
        server = Neo4jServer(home, heap)
        try:
            server.start()
            yield server
        finally:
            server.kill()


def fetch(version):
    """The folder of the server's jars."""
    CACHE.mkdir(parents=True, exist_ok=True)
    jars = CACHE / f"neo4j-{version}"
    with FileLock(CACHE / f"neo4j-{version}.lock"):
        if jars.exists():
            return jars
        if not (maven := shutil.which("mvn")):
            raise Unavailable("Maven is needed to fetch Neo4j")
        with tempfile.TemporaryDirectory(dir=CACHE) as work:
            Path(work, "pom.xml").write_text(POM.format(version=version))
            command = [maven, "--batch-mode", "--quiet", "dependency:copy-dependencies", "-DoutputDirectory=jars"]
            done = subprocess.run(command, cwd=work, capture_output=True, text=True)
            if done.returncode:
                raise Unavailable(f"Maven could not fetch Neo4j {version}:\n{done.stdout[-2000:]}")
            Path(work, "jars").rename(jars)
    return jars


def find_java(needed):
    """The oldest installed Java that is new enough, as Neo4j lags behind Java's releases."""
    homes = [*Path("/usr/lib/jvm").glob("*"), *Path("/Library/Java/JavaVirtualMachines").glob("*/Contents/Home")]
    homes += [Path(home) for home in [os.environ.get("JAVA_HOME")] if home]
    programs = [shutil.which("java"), *(shutil.which("java", path=home / "bin") for home in homes)]
    versions = []
    for java in {os.path.realpath(program) for program in programs if program}:
        said = re.search(r'version "(\d+)', subprocess.run([java, "-version"], capture_output=True, text=True).stderr)
        if said and int(said[1]) >= needed:
            versions.append((int(said[1]), java))
    if not versions:
        raise Unavailable(f"this Neo4j needs Java {needed} or later")
    return min(versions)[1]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
