//! `skeleton`: joints, and the body that goes with them.

use std::rc::Rc;

use glam::{Quat, Vec3};

use crate::base::Result;
use crate::figure::{FigureBuilder, Piece, PieceOnJoint};
use crate::rig::{Joint, JointId, PerJoint, Skeleton, Transform};
use crate::script::readers::{
    Axes, FigureObject, RIG_FIELDS, figure_object, read_limit, read_rig, read_secondary_motion, read_tree,
};
use crate::script::runtime::Host;
use crate::script::value::{Arg, Data, Fields, ObjectRef};

pub fn skeleton(host: &Host, arg: &Arg) -> Result<ObjectRef> {
    let fields = arg.options(&[&["body", "melt"], &RIG_FIELDS[..]].concat())?;
    let (joints, joint_fields) = read_tree(&arg.items()?, &["offset", "rotation", "bind", "limit", "shape"])?;
    let mut builder = read_joints(joints, &joint_fields)?;
    read_body(host, &fields, &joint_fields, &mut builder)?;
    read_rig(&fields, &mut builder, Axes::Local)?;
    let mut figure = builder.finish()?;
    read_secondary_motion(&fields, &mut figure)?;
    host.meshes.borrow_mut().share(&mut figure.parts);
    Ok(figure_object(figure))
}

fn read_joints(mut joints: PerJoint<Joint>, joint_fields: &[Fields]) -> Result<FigureBuilder> {
    let mut bind = PerJoint::new();
    for (joint, fields) in joints.iter_mut().zip(joint_fields) {
        let rotation = fields.or("rotation", Quat::IDENTITY)?;
        joint.rest = Transform { rotation, ..Transform::at(fields.or("offset", Vec3::ZERO)?) };
        bind.push(Transform { rotation: fields.or("bind", Quat::IDENTITY)? * rotation, ..joint.rest });
    }
    // Limits are given in figure axes, which take a skeleton to know.
    let unlimited = Skeleton::new(joints.clone())?;
    for ((id, joint), fields) in joints.iter_mut_enumerated().zip(joint_fields) {
        joint.limit = fields.with("limit", |limit| read_limit(limit, &unlimited, id))?;
    }
    Ok(FigureBuilder::new(Skeleton::new(joints)?, &bind))
}

fn read_body(host: &Host, fields: &Fields, joint_fields: &[Fields], builder: &mut FigureBuilder) -> Result<()> {
    let pieces_on = |joint: JointId, pieces: Option<Vec<Rc<Piece>>>| {
        pieces.into_iter().flatten().map(move |piece| PieceOnJoint { joint, piece })
    };
    let mut pieces = Vec::new();
    for (joint, fields) in builder.skeleton.ids().zip(joint_fields) {
        pieces.extend(pieces_on(joint, fields.with("shape", Arg::pieces)?));
    }
    if let Some(melt) = fields.get("melt").filter(|melt| !matches!(melt.data, Data::Bool(false))) {
        let blend = if matches!(melt.data, Data::Bool(true)) { None } else { Some(melt.positive()?) };
        melt.blame(builder.add_melted(&std::mem::take(&mut pieces), blend))?;
    }
    for item in fields.with("body", flattened)?.unwrap_or_default() {
        match item.object() {
            Some(FigureObject(model)) => item.blame(host.cache.rigs.add_body(model, builder, &host.files().notes))?,
            None => pieces.extend(pieces_on(builder.skeleton.order()[0], Some(item.pieces()?))),
        }
    }
    pieces.iter().try_for_each(|PieceOnJoint { joint, piece }| builder.add_piece(piece, *joint))
}

/// One value, or those in lists to any depth.
fn flattened<'a>(arg: &Arg<'a>) -> Result<Vec<Arg<'a>>> {
    if !matches!(arg.data, Data::Table(_)) {
        return Ok(vec![arg.clone()]);
    }
    Ok(arg.list()?.iter().map(flattened).collect::<Result<Vec<_>>>()?.concat())
}
