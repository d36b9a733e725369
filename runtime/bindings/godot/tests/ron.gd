class_name Ron
## Reads a scenario's file. `Name(…)` becomes a dictionary with that `kind`, and a tuple a list.

var _tokens: Array = []


static func read(path: String) -> Dictionary:
	var reader: Ron = Ron.new()
	var pattern: RegEx = RegEx.create_from_string(r'//.*|"(?:[^"\\]|\\.)*"|[\w.+-]+|[(){}\[\]:]')
	for found: RegExMatch in pattern.search_all(FileAccess.get_file_as_string(path)):
		if not found.get_string().begins_with("//"):
			reader._tokens.append(found.get_string())
	return reader._value()


func _value() -> Variant:
	var token: String = _tokens.pop_front()
	if token in ["(", "[", "{"]:
		return _group()
	if token.begins_with('"') or token.is_valid_float() or token in ["true", "false"]:
		return JSON.parse_string(token)
	if _tokens[0] == "(":
		return (_value() as Dictionary).merged({"kind": token})
	return token


func _group() -> Variant:
	var list: Array = []
	var fields: Dictionary = {}
	while _tokens[0] not in [")", "]", "}"]:
		var value: Variant = _value()
		if _tokens[0] == ":":
			_tokens.pop_front()
			fields[value] = _value()
		else:
			list.append(value)
	_tokens.pop_front()
	if list:
		return list
	return fields
