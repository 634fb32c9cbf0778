//! Solves a game with cycles in which endless play isn't simply a draw: one with points, or one
//! that gives such a play to a player. It lists all the positions and moves, and then works back.

mod graph;
mod race;
mod values;

use super::halt::Halt;
use super::keys::Key;
use super::method::{Finding, Method, MethodName, Question, Role, Task};
use super::search::Work;
use super::window::Window;
use crate::base::broken;
use graph::{Graph, Standing};

#[derive(Default)]
pub struct Loopy {
    graph: Option<Graph>,
    /// The size of the graph at which it is next searched for a cycle that must be refused.
    next_look: usize,
}

/// The answer for a position whose score hangs on endless play, if it is the same either way.
pub fn unsettled(window: Window, question: Question) -> Result<Finding, Halt> {
    match question {
        Question::Reaches(goal, _) if window.settles(goal).is_some() => Ok(Finding::Worth(window)),
        _ => Err(Halt::Unsettled(window)),
    }
}

impl Method for Loopy {
    fn name(&self) -> MethodName {
        MethodName::Retrograde
    }

    fn role(&self, task: &Task) -> Option<Role> {
        let is_needed = task.has_met_cycle && !task.is_endless_play_plain();
        (is_needed && !task.question.is_of_sum()).then_some(Role::Exhaustive)
    }

    fn advance(&mut self, task: &mut Task, work: &mut Work) -> Result<Option<Finding>, Halt> {
        /// The positions may never run out, so the graph is looked at whenever it has grown so.
        const GROWTH: usize = 4;

        let search = task.search;
        task.knowledge
            .note_search_from(task.root, task.search.budget)?;
        task.knowledge.has_cycles = true;
        let mut graph = match self.graph.take() {
            Some(graph) => graph,
            None => Graph::new(search, task.root)?,
        };
        graph.extend(search, task.knowledge, work)?;
        if !graph.is_whole() {
            if task.knowledge.scoring && graph.len() >= self.next_look {
                values::components(&graph, search)?;
                self.next_look = GROWTH * graph.len();
            }
            self.graph = Some(graph);
            return Ok(None);
        }
        let standings = if task.knowledge.scoring {
            values::scores(&graph, search)?
        } else {
            values::wins(&graph, search)?
        };
        let doubt = keep(&graph, &standings, task)?;
        match (standings.first(), doubt) {
            (_, Some(window)) if task.question == Question::Everything => {
                Err(Halt::Unsettled(window))
            }
            (Some(&Standing::Known(verdict)), _) => Ok(Some(Finding::Value(verdict))),
            (Some(&Standing::Between(window)), _) => unsettled(window, task.question).map(Some),
            (None, _) => broken("the root was not analysed"),
        }
    }

    fn rest(&mut self) {
        *self = Self::default();
    }
}

/// Adds all to the knowledge, and gives the window of the first position that is unsettled. The
/// root comes last, so it has a value only if all that it reaches have.
fn keep(graph: &Graph, standings: &[Standing], task: &mut Task) -> Result<Option<Window>, Halt> {
    let Task {
        knowledge, search, ..
    } = task;
    let mut doubt = None;
    for (node, &standing) in standings.iter().enumerate().rev() {
        search.budget.check()?;
        match standing {
            Standing::Known(verdict) => knowledge.add_value(graph.key(node), verdict, *search)?,
            Standing::Between(window) => {
                knowledge.origin = None;
                knowledge
                    .unsettled
                    .insert(Key::from_slice(graph.key(node)), window);
                doubt = Some(window);
            }
        }
    }
    Ok(doubt)
}
