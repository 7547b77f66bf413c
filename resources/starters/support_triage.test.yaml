tests:
  - name: answers a routine question without escalating
    input:
      ticket: Where can I download last month's invoice?
    replies:
      Classify:
        - { category: billing, urgency: 2, summary: The customer is looking for an invoice. }
      Draft:
        - Which account is the invoice for? I will find it for you.
      Review:
        - { approved: true, feedback: "", drafts: 1 }
    expect:
      output:
        category: billing
        escalation: ""
        reply: Which account is the invoice for? I will find it for you.
        approved: true

  - name: escalates an outage, and rewrites a reply that promises a refund
    input:
      ticket: Nobody in our office has been able to sign in since 9:00.
    replies:
      Classify:
        - { category: bug, urgency: 5, summary: A whole office cannot sign in. }
      Escalate:
        - Sign-in has failed for one office since 9:00.
      Draft:
        - We are sorry, and will refund this month.
        - We are sorry. An engineer is being brought in.
      Review:
        - { approved: false, feedback: It promises a refund., drafts: 1 }
        - { approved: true, feedback: "", drafts: 1 }
    expect:
      output:
        escalation: Sign-in has failed for one office since 9:00.
        reply: We are sorry. An engineer is being brought in.
        drafts: 2

  - name: stops after three drafts, and says that the last did not pass
    input:
      ticket: Tell me the day when dark mode ships.
    replies:
      Classify:
        - { category: question, urgency: 1, summary: The customer wants a release date. }
      Draft: [On Monday., Next week., In May.]
      Review:
        - { approved: false, feedback: It promises a date., drafts: 1 }
        - { approved: false, feedback: It promises a date., drafts: 1 }
        - { approved: false, feedback: It still promises a date., drafts: 1 }
    expect:
      output: { approved: false, feedback: It still promises a date., drafts: 3 }

  - name: wakes nobody for spam, however urgent it sounds
    input:
      ticket: URGENT! Claim your prize today.
    replies:
      Classify:
        - { category: spam, urgency: 5, summary: An advertisement. }
    expect:
      output: { category: spam, escalation: "", reply: "" }

  - name: refuses an urgency that is off the scale
    input:
      ticket: The export button does nothing.
    replies:
      Classify:
        - { category: bug, urgency: 9, summary: Export is broken. }
    expect:
      failure: above its @max of 5
