package api

// Item is what a Chunk says about a sequence to classify.
type Item struct{}

// Verdicts is what Answers says about classified sequences.
type Verdicts struct{}

// Classified is what a Result says about a classifier.
type Classified struct{}
