# SmartOClock's baseline NaiveOClock: every request is granted, and a capped rack is divided equally.
base: smartoclock-scaleout
overclocking: {enabled: true}
