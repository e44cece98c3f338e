package diff

// MaxDepth bounds how deeply the values to compare may be nested, since comparing costs the square of that.
const MaxDepth = 200

// TooDeep reports whether valid JSON is nested deeper than MaxDepth.
func TooDeep(text []byte) bool {
	depth, inString := 0, false
	for i := 0; i < len(text) && depth <= MaxDepth; i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '{', c == '[':
			depth++
		case c == '}', c == ']':
			depth--
		}
	}
	return depth > MaxDepth
}
