# A criterion that takes only the workspace registers itself.
@criterion(description="every result has a name")
def results_are_named(workspace):
    results = read_report(workspace).get("results", [])
    return len(results) > 0 and all(result.get("name") for result in results)


# One with parameters registers when it is called, as often as you like.
@criterion(description="{model} reaches an accuracy of {floor}")
def accurate(workspace, model, floor):
    for result in read_report(workspace).get("results", []):
        if result.get("name") == model:
            accuracy = result.get("accuracy", 0)
            return {"score": accuracy >= floor, "reasoning": f"the accuracy is {accuracy:.1%}"}
    return {"score": 0, "reasoning": f"no result is named {model!r}"}


# An exception is an error and withholds the reward, so catch what the submission can cause.
def read_report(workspace):
    try:
        return json.loads((workspace / "report.json").read_text())
    except (OSError, ValueError):
        return {}


accurate("baseline", 0.8)
accurate("tuned", 0.95, weight=2)
