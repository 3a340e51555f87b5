//! A binary tree, to and from its level order.

use crate::json::Json;

#[derive(Clone, Default)]
pub struct Tree {
    /// The root's first.
    pub values: Vec<Json>,
    /// For each value, the indices of its left and its right child.
    pub children: Vec<[Option<usize>; 2]>,
}

impl Tree {
    /// Values that have no parent are left out.
    pub fn of(level_order: &[Json]) -> Self {
        let mut tree = Self::default();
        for (at, value) in level_order.iter().enumerate().filter(|(_, value)| **value != Json::Null) {
            if at > 0 {
                let Some(parent) = tree.children.get_mut((at - 1) / 2) else { break };
                parent[(at - 1) % 2] = Some(tree.values.len());
            }
            tree.values.push(value.clone());
            tree.children.push([None; 2]);
        }
        tree
    }

    pub fn level_order(&self) -> Vec<Json> {
        self.level_order_from((!self.values.is_empty()).then_some(0))
    }

    pub fn level_order_from(&self, root: Option<usize>) -> Vec<Json> {
        let mut nodes = vec![root];
        let mut at = 0;
        while let Some(&node) = nodes.get(at) {
            nodes.extend(node.into_iter().flat_map(|node| self.children[node]));
            at += 1;
        }
        nodes.truncate(nodes.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
        nodes.into_iter().map(|node| node.map_or(Json::Null, |node| self.values[node].clone())).collect()
    }

    /// The indices, from left to right.
    pub fn in_order(&self) -> Vec<usize> {
        let mut order = Vec::new();
        let mut above = Vec::new();
        let mut next = (!self.values.is_empty()).then_some(0);
        loop {
            above.extend(std::iter::successors(next, |&node| self.children[node][0]));
            let Some(node) = above.pop() else { return order };
            order.push(node);
            next = self.children[node][1];
        }
    }
}
