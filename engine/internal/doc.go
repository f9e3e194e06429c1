// Package internal holds the engine, with a folder for each stage. It has no code of its own.
//
// Imports run one way. A stage may import itself and the stages to its left:
//
//	base <- syntax | catalog <- model <- input | render | frontend | join
//	     <- judge <- pipeline <- present <- change <- engine
//
// Stages that are separated by | may not import each other, so each can be read and tested
// without the others. What they share belongs further left, usually in model.
//
// testkit may import any stage, and only tests may import it. The rules library, at the top of
// the repository, imports nothing from the engine.
//
// stages_test.go enforces this for all code but tests. A new folder needs a place in its table.
package internal
