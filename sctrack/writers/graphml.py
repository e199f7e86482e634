"""The graph of tracked detections, for networkx, igraph, Cytoscape or Gephi."""

from pathlib import Path

import polars as pl

from sctrack.experiment import Experiment
from sctrack.writers import xml
from sctrack.writers.rows import node_rows

TYPES: dict[object, str] = {pl.Int64: "long", pl.Float64: "double", pl.Boolean: "boolean", pl.String: "string"}


def write(experiment: Experiment, path: Path) -> None:
    parts = [("node", ["id"], node_rows(experiment)), ("edge", ["source", "target"], experiment.tables.links())]
    with path.open("w", encoding="utf-8") as file:
        file.write(xml.DECLARATION + '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        file.write('<key id="name" for="graph" attr.name="name" attr.type="string"/>\n')
        for tag, ids, table in parts:
            for key, column in enumerate(table.drop(ids)):
                name, kind = xml.escaped(column.name), TYPES[column.dtype]
                file.write(f'<key id="{tag[0]}{key}" for="{tag}" attr.name="{name}" attr.type="{kind}"/>\n')
        file.write(f'<graph edgedefault="directed">\n<data key="name">{xml.escaped(experiment.info.name)}</data>\n')
        for tag, ids, table in parts:
            start = xml.between(f"<{tag}", xml.attributes({name: pl.col(name) for name in ids}), ">")
            data = [
                xml.between(f'<data key="{tag[0]}{key}">', pl.col(name), "</data>")
                for key, name in enumerate(table.drop(ids).columns)
            ]
            xml.write_lines(file, xml.with_text_escaped(table), start, *data, pl.lit(f"</{tag}>"))
        file.write("</graph>\n</graphml>\n")
