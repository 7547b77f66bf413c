tests:
  - name: a clean repository is ready once it is signed off
    input: { must_have: [README.md, LICENSE] }
    replies:
      status: ["## main"]
      conflicts: [""]
      todos: ["app.py:3:# TODO tidy"]
      file: ["# App", MIT]
      sign-off: [true]
    expect:
      output:
        findings: { status: "## main", todos: "app.py:3:# TODO tidy" }
        ready: Ready to ship.

  - name: a conflict marker blocks it, and nobody is asked
    replies:
      status: ["## main\nUU app.py"]
      conflicts: ["app.py:1:<<<<<<< HEAD"]
      todos: [""]
    expect:
      output:
        blocked: Not ready. Fix what the findings list, then run this again.

  - name: a TODO blocks it when that was chosen
    input: { block_on: conflict markers and TODOs }
    replies:
      status: ["## main"]
      conflicts: [""]
      todos: ["app.py:3:# TODO tidy"]
    expect:
      output:
        blocked: Not ready. Fix what the findings list, then run this again.

  - name: the sign-off can be left out
    input: { sign_off: false }
    replies: { status: ["## main"], conflicts: [""], todos: [""] }
    expect:
      output: { ready: Ready to ship. }

  - name: a rejected sign-off fails the run
    replies: { status: ["## main"], conflicts: [""], todos: [""], sign-off: [false] }
    expect:
      failure: rejected
