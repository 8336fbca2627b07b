# The source's motivation: stock KVM moves a core whenever a call ends and no other is ready. Nothing is flushed.
base: hardharvest-noharvest
lending: {enabled: true, timing: at_once, reassign: 2.5 ms, context: 2.5 ms, flushes: false}
