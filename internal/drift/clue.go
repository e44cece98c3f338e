package drift

// A Clue tells the commit that made a change from the others in the history. It holds raw values, and is in no report.
type Clue struct {
	// Lines are all that could have caused the change. Without any, Folder is searched for what was dropped.
	Lines  []Span
	Folder string
	// Adds has the words of a line that the commit must have added, in each of the ways to write it.
	Adds [][]string
	// Drops has the words of a line that it must have removed, unless it only added to the lines.
	Drops []string
	// Frame has the lines that say what the thing is. A commit that wrote one of them did more than edit a value, and is not named.
	Frame []Span
	// Since, if set, is a commit that does not have the change yet.
	Since string
}

// A Span is some lines of a file of the repository. With no To, it ends where the braces that it opens close.
type Span struct {
	File     string
	From, To int
}
