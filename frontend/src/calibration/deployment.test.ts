import { expect, test } from "vitest";
import { parse } from "yaml";
import { calibrationOf, UNSIZED } from "./deployment";

test("only what was typed is written, and names stay text", () => {
  const text = calibrationOf("a: b", {
    ...{ base: "ideal", nodes: "", cores: "8", sampledPercent: "2.5", otherLoad: "3" },
    defaults: { ...UNSIZED, replicas: "1" },
    services: new Map([
      ["007", { ...UNSIZED, cores: "2" }],
      ["é.x, #y", { ...UNSIZED, cpu: " 250m ", otherCpu: "0.6" }],
      ["untouched", UNSIZED],
    ]),
  });
  expect(parse(text)).toEqual({
    name: "Calibration of a: b",
    hardware: { base: "ideal", cores: 8 },
    workload: {
      trace: "a: b",
      sampled: "2.5%",
      defaults: { replicas: 1 },
      services: { "007": { cores: 2 } },
    },
    search: {
      goal: "calibration",
      cpu: { "é.x, #y": "250m" },
      other_load: 3,
      other_cpu: { "é.x, #y": "0.6" },
    },
  });
});
