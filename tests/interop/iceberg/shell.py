"""PyIceberg on the metastore whose URI is the argument, with the protocol of engines/Shell.java.

A table has the columns `id` and `name`, and each added column holds ten times the id.
"""

import os
import sys
import traceback

import pyarrow
from pyiceberg.catalog.hive import HiveCatalog
from pyiceberg.types import LongType


def exit_on_remote_connection(event, arguments):
    """Exits, since a library could catch an exception."""
    if event == "socket.connect" and arguments[1][0] != "127.0.0.1":
        print("failed: a connection to", arguments[1], flush=True)
        os._exit(1)


def run_command(catalog, command, name, argument=None):
    match command:
        case "CREATE":
            schema = pyarrow.schema([("id", "int64"), ("name", "string")])
            catalog.create_table(name, schema)
        case "APPEND":
            table, row_id = catalog.load_table(name), int(argument)
            row = dict.fromkeys(table.schema().column_names, 10 * row_id)
            row |= {"id": row_id, "name": f"n{row_id}"}
            table.append(pyarrow.Table.from_pylist([row], table.schema().as_arrow()))
        case "ADD_COLUMN":
            with catalog.load_table(name).update_schema() as update:
                update.add_column(argument, LongType())
        case "RENAME":
            catalog.rename_table(name, argument)
        case "READ":
            for row in catalog.load_table(name).scan().to_arrow().to_pylist():
                values = ("NULL" if value is None else value for value in row.values())
                print("row", "|".join(map(str, values)))
        case _:
            raise ValueError(f"unknown command {command}")


def serve(uri):
    sys.addaudithook(exit_on_remote_connection)
    catalog = HiveCatalog("hive", uri=uri)
    for line in sys.stdin:
        try:
            run_command(catalog, *line.split())
            print("ok", flush=True)
        except Exception as error:  # noqa: BLE001
            traceback.print_exc()
            print("failed", repr(error), flush=True)


serve(sys.argv[1])
