"""Results files made up for the tests of what reads them."""

import json

HOSTILE = '</script><img src=x onerror="document.title=`pwned`"><!--'


def row(clause, verdict="pass", seen=None):
    """With `seen`, the row's one case has that finding, at the third of its frames."""
    frames = [
        {"seq": 1, "at": 0, "kind": "bus", "sender": "harness", "type": "ovos.utterance.handle", "text": '{"a": 1}'},
        {"seq": 2, "at": 0.004, "kind": "call", "sender": "core", "type": "match", "text": HOSTILE},
        {"seq": 3, "at": 0.009, "kind": "bus", "sender": "skills", "type": HOSTILE + "x" * 90},
    ]
    finding = {"case": "main", "label": "one end marker", "seen": seen, "gap": None, "bridge": "on", "frame": 3}
    case = {"case": "main", "verdict": verdict, "status": "judged", "bridge": "on", "frames": frames}
    return {
        "id": clause,
        "level": "MUST",
        "summary": f"What {clause.rpartition('/')[2]} asks for",
        "verdict": verdict,
        "findings": [finding] if seen else [],
        "cases": [case | {"held": [] if seen else ["one end marker"]}],
    }


def results(*rows, **facts):
    return {"format": 1, "pins": {"ovos-core": {"version": "2.0", "commit": None}}, "clauses": rows, **facts}


def save(path, *rows, **facts):
    path.write_text(json.dumps(results(*rows, **facts)))
    return path
