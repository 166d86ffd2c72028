"""Read the digits in pictures or drawings, or predict the label of a table's rows."""

import argparse
import json
import sys
from pathlib import Path

import torch

from mlp.cli.flags import tell
from mlp.errors import LabError
from mlp.reading.files import read_file
from mlp.reading.reader import Reader
from mlp.runs.importing import is_table, table_at
from mlp.runs.model_file import load
from mlp.runs.ready_made import ready_made
from mlp.training.model import Model


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="a picture, a .jsonl of drawings, or a table, whose answers are printed as CSV",
    )
    parser.add_argument("--model", metavar="FILE", help="default: the ready-made network")
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def run(options: argparse.Namespace) -> int:
    model = load(options.model) if options.model else ready_made()
    tables = [path for path in options.files if model.columns or is_table(path.name)]
    if tables and len(options.files) > 1 and not options.json:
        raise LabError("A table's answers are printed as one CSV. Give one file, or add --json.")
    torch.set_num_threads(1)  # one digit at a time is too little to share
    reader = Reader(model) if tables != options.files else None
    worked = [
        _read_handwriting(reader, path, options.json)
        if reader and path not in tables
        else _predict_rows(model, path, options.json)
        for path in options.files
    ]
    return int(not all(worked))


def _read_handwriting(reader: Reader, path: Path, as_json: bool) -> bool:
    failed = False
    for line, result in read_file(reader, path):
        failed |= isinstance(result, LabError)
        place = f"{path}:{line}" if line else str(path)
        if as_json:
            found = {"error": str(result)} if isinstance(result, LabError) else result.as_dict()
            print(json.dumps({"file": str(path)} | ({"line": line} if line else {}) | found))
        elif isinstance(result, LabError):
            tell(f"{place}: {result}")
        else:
            doubtful = ", ".join(d.text for d in result.digits if d.doubtful)
            note = f"  (doubtful: {doubtful})" if doubtful else ""
            print(f"{place}: {result.text or 'no digit'}{note}")
    return not failed


def _predict_rows(model: Model, path: Path, as_json: bool) -> bool:
    from mlp.training.table_predictions import predict_table  # pyarrow is slow to import

    try:
        predictions = predict_table(model, table_at(path))
    except LabError as error:
        if as_json:
            print(json.dumps({"file": str(path), "error": str(error)}))
        else:
            tell(f"{path}: {error}")
        return False
    for note in predictions.notes:
        tell(f"{path}: {note}")
    if not as_json:
        sys.stdout.buffer.write(predictions.to_csv())
        return True
    rows = zip(predictions.answers, predictions.confidences, strict=True)
    for row, (text, confidence) in enumerate(rows, start=1):
        answer = {"row": row, "text": text, "confidence": round(confidence, 4)}
        print(json.dumps({"file": str(path)} | answer))
    return True
