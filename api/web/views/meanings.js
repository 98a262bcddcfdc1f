// What tables, columns and figures mean, in a biologist's words. One that is not listed shows by its name alone.

export const TABLES = {
  paths: "Routes from a receptor to a regulator, the best first.",
  edges: "The interactions of the network, the best first.",
  proteins: "The proteins of the network, the best first.",
  direct: "Edges straight from a receptor to a regulator. They are set aside, and not ranked as paths.",
  gates: "The rules of the best model. A species is on if any of its gates is.",
  fit: "What the model predicts beside what was measured, for each condition and readout.",
  errors: "The error of each readout, beside that of simply guessing its mean.",
  links: "The evidence for each link that could be added to the prior knowledge.",
  beta_path: "The best model at each price of an added link.",
  mechanisms: "Paths of proteins that could carry each added link.",
  inferred: "The network that each method inferred from the data alone.",
  effects: "What each stimulus does to each readout, with and without inhibitors.",
  family: "How often each gate occurs among the models that fit about equally well.",
  models: "The models that fit about equally well.",
  untried: "Conditions not yet measured, first those that would best tell the models apart.",
  predictions: "What the model predicts.",
  figures: "How well each run recovers the known pathway.",
  comparisons: "Tests of whether one run beats another.",
};

export const COLUMNS = {
  tail: "Where the edge starts.",
  head: "Where the edge ends.",
  weight: "The interactome's confidence in the interaction.",
  signaling_score: "How well the proteins' localization lets a signal travel this path from membrane to nucleus, from 0 to 1.",
  tie_rank: "The rank of the first path with the same score.",
  floored: "Whether a protein had to be placed where it has no localization score.",
  sign: "1 for more active, or activating; -1 for less active, or inhibiting.",
  value: "What was measured.",
  robustness: "The share of runs on perturbed inputs that find it again.",
  by_chance: "The share of runs on shuffled inputs that find it too.",
  specificity: "An adjusted p-value, against runs on random inputs. A small one means that it is particular to your data.",
  origin: "Whether the gate comes from the prior knowledge or was added.",
  mse: "The mean squared error, on the data that the model was fitted to.",
  held_out_mse: "The mean squared error on conditions that the model did not see.",
};

export const FIGURES = {
  network: ["The network, for print", "Laid out for a page, with 8-point text."],
  fit: ["Data against prediction", "Each row is a condition, with a dot for each stimulus and inhibitor that was applied. Purple marks activity that the model misses, and orange activity that it predicts wrongly."],
  beta_path: ["The beta path", "As added links get dearer, the best model gives them up and fits less well. The links that last to the right are those that the data need most."],
  family: ["The family", "How often each gate occurs among the listed models, which all fit about as well as this one."],
  precision_recall: ["Precision and recall", "Of the known pathway's edges, as ranks are added. As in the LocPL paper, precision counts only a sample of the other edges, 50 for each known one, so it is higher than the share that is known."],
  f1: ["F1", "The harmonic mean of that precision and recall, up to each rank."],
  ties: ["Ties", "How the signaling score tells apart the largest group of paths with one score."],
  posfrac: ["PosFrac", "The share of a path's edges that the known pathway has."],
};
