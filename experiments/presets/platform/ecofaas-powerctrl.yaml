# PowerCtrl, a baseline of EcoFaaS after Gemini: on MXFaaS, each call sets its core's clock from its sandbox, by an
# exact prediction and a proportional deadline (Stojkovic, UIUC 2025, §10.6). The hardware needs `frequency.enabled`.
base: mxfaas
profiles: {enabled: true}
input_aware: {enabled: true, error: 0%, time: 0 s}
deadlines: {policy: proportional}
call_frequency: {enabled: true}
