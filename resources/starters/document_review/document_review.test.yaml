tests:
  - name: an approved review is saved
    input: { document: plan.md, notes: notes.md }
    replies:
      read: [Sales will triple.]
      clarity: [Triple by when?]
      claims: [No source is given.]
      review: ["# Review"]
      approve: [true]
      save: [Saved.]
    expect:
      output:
        results: { review: { text: "# Review" } }
        outcomes: { save: succeeded, discard: skipped }

  - name: a review that nobody decides on is not saved
    input: { document: plan.md, notes: notes.md }
    replies:
      read: [Sales will triple.]
      clarity: [{ error: The provider is busy. }, Triple by when?]
      claims: [No source is given.]
      review: ["# Review"]
    expect:
      output:
        outcomes: { clarity: succeeded, approve: expired, save: skipped, discard: succeeded }

  - name: a missing document fails before any model is asked
    input: { document: gone.md, notes: notes.md }
    replies:
      read: [{ error: There is no gone.md. }]
    expect:
      failure: There is no gone.md.
