/** The deployment that recorded a trace, as typed, and the experiment that calibrates on it. */
import { shortened } from "../format/text";
import { quoted } from "../forms/quoted";
import { flow, type Value } from "../forms/values";

export interface Sizing {
  replicas: string;
  cores: string;
  cpu: string;
  otherCpu: string;
}

/** An empty field is left to the hardware's base, the trace or the defaults. */
export interface Deployment {
  base: string;
  nodes: string;
  cores: string;
  sampledPercent: string;
  otherLoad: string;
  defaults: Sizing;
  services: Map<string, Sizing>;
}

export const UNSIZED: Sizing = { replicas: "", cores: "", cpu: "", otherCpu: "" };

const counts = (fields: Record<string, string>) =>
  Object.entries(fields).flatMap(([key, text]): [string, Value][] => (text ? [[key, Number(text)]] : []));

const sized = ({ replicas, cores }: Sizing) => new Map(counts({ replicas, cores }));

function block(key: string, entries: [string, Value][]): string[] {
  const lines = entries.map(([name, value]) => `    ${flow(name)}: ${flow(value)}`);
  return lines.length > 0 ? [`  ${key}:`, ...lines] : [];
}

export function calibrationOf(trace: string, deployment: Deployment): string {
  const { base, nodes, cores, sampledPercent, otherLoad, defaults, services } = deployment;
  const named = [...services];
  const measured = (key: "cpu" | "otherCpu") =>
    named.flatMap(([name, own]): [string, Value][] => (own[key].trim() ? [[name, own[key].trim()]] : []));
  const lines = [
    `name: ${quoted(`Calibration of ${shortened(trace, 80)}`)}`,
    `hardware: ${flow(new Map([["base", base], ...counts({ nodes, cores })]))}`,
    "workload:",
    `  trace: ${quoted(trace)}`,
    ...(sampledPercent ? [`  sampled: ${Number(sampledPercent)}%`] : []),
    ...(sized(defaults).size > 0 ? [`  defaults: ${flow(sized(defaults))}`] : []),
    ...block(
      "services",
      named.flatMap(([name, own]): [string, Value][] => (sized(own).size > 0 ? [[name, sized(own)]] : [])),
    ),
    "search:",
    "  goal: calibration",
    ...block("cpu", measured("cpu")),
    ...(otherLoad ? [`  other_load: ${Number(otherLoad)}`, ...block("other_cpu", measured("otherCpu"))] : []),
  ];
  return `${lines.join("\n")}\n`;
}
