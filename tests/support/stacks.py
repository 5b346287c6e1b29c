"""Shorthands for Heat's templates."""


def resource(heat_type, **properties):
    return {"type": heat_type, "properties": properties}


def value(content):
    return resource("OS::Heat::Value", value=content)


def param(name):
    return {"get_param": name}


def effects(result):
    return result["changes"][0].get("side_effects", [])


def lost(result):
    return [(loss["kind"], loss["name"]) for loss in result["changes"][0].get("losses", ()) if loss["holds_data"]]
