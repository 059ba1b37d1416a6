export default (_: { session: import("../api/types").Session }) => null;
