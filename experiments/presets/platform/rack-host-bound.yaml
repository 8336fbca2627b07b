# A rack whose hosts share nothing: each sandbox must fit one of them.
base: ideal
rack: {policy: host_bound}
