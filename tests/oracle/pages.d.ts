// What rigc's pages define outside their script files.
declare const spine: typeof import("@esotericsoftware/spine-player");
declare const VOTE: { spec: string; player: string };
interface Window {
  rigcPlayers: unknown[];
}
