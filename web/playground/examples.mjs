const GAME = "id\n    tubes\n    capacity\n    moves\n    solved\n    stuck";

/** @typedef {{name: string, query: string, variables: Record<string, unknown>}} Example */

/**
 * An empty `gameId` stands for the game that was seen last.
 * @type {Example[]}
 */
export const EXAMPLES = [
  {
    name: "New game",
    query: `mutation ($levelId: Int!) {\n  newGame(levelId: $levelId) {\n    ${GAME}\n  }\n}`,
    variables: { levelId: 1 },
  },
  {
    name: "Pour",
    query: `mutation ($gameId: ID!, $from: Int!, $to: Int!) {\n  move(gameId: $gameId, from: $from, to: $to) {\n    ${GAME}\n  }\n}`,
    variables: { gameId: "", from: 1, to: 4 },
  },
  {
    name: "Pour several",
    query: `mutation ($gameId: ID!, $moves: String!) {\n  moveBulk(gameId: $gameId, moves: $moves) {\n    ${GAME}\n  }\n}`,
    variables: { gameId: "", moves: "2-4,3-2,3-4" },
  },
  {
    name: "Undo",
    query: `mutation ($gameId: ID!) {\n  undo(gameId: $gameId) {\n    ${GAME}\n  }\n}`,
    variables: { gameId: "" },
  },
  {
    name: "Reset",
    query: `mutation ($gameId: ID!) {\n  resetGame(gameId: $gameId) {\n    ${GAME}\n  }\n}`,
    variables: { gameId: "" },
  },
  {
    name: "Show",
    query: `query ($gameId: ID!) {\n  game(id: $gameId) {\n    ${GAME}\n    history { from to }\n  }\n}`,
    variables: { gameId: "" },
  },
  {
    name: "Follow",
    query: `subscription ($gameId: ID!) {\n  gameUpdated(gameId: $gameId) {\n    ${GAME}\n  }\n}`,
    variables: { gameId: "" },
  },
  {
    name: "Levels",
    query: "{\n  levels(difficulty: EASY) {\n    id\n    difficulty\n    tubes\n  }\n}",
    variables: {},
  },
  {
    name: "Solve",
    query: "{\n  solvable(levelId: 1, includePath: true) {\n    solvable\n    minMoves\n    path\n  }\n}",
    variables: {},
  },
];
