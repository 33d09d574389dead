//! `import`.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{IntoLua, Lua, Value};

use crate::base::Result;
use crate::figure::{Drawing, FACINGS, GivenRole, ModelOptions, PuppetSpec, SpringSpec};
use crate::formats::{Cutout, Reader, read_art_cut_out, reader_for};
use crate::motion::posing::PoseClip;
use crate::project::PoseFile;
use crate::script::readers::{
    Axes, RIG_FIELDS, figure_object, fixed_motion, read_cutout, read_pose_file, read_rig, read_secondary_motion,
};
use crate::script::runtime::{Host, ModelRequest};
use crate::script::value::{Arg, Data, Fields, ObjectRef, memory};

const POSE_FIELDS: [&str; 2] = ["shot", "actor"];
const MODEL_FIELDS: [&str; 3] = ["roles", "facing", "height"];

pub fn install(lua: &Lua, host: &Rc<Host>) -> mlua::Result<()> {
    let host = host.clone();
    // Asking again gives the very same value, so that scripts can compare them.
    let imported: RefCell<Vec<(Request, Value)>> = RefCell::default();
    let function = move |lua: &Lua, (name, options): (String, Value)| {
        let origin = host.sources.caller(lua);
        let path = host.sources.beside(&origin, &name);
        let data = if options.is_nil() { Data::Table(Default::default()) } else { host.data(&options)? };
        let fields =
            Arg::root(&data, origin).fields(&[&["cutout"][..], &POSE_FIELDS, &MODEL_FIELDS, &RIG_FIELDS].concat())?;
        if PoseFile::is_one(&path) {
            return poses(read_pose_file(lua, &host, &path)?.0, &fields)?.into_lua(lua);
        }
        fields.forbid(&POSE_FIELDS, "is for a file of poses")?;
        let request = read_request(&host, path, &fields)?;
        let is_extended = RIG_FIELDS.iter().any(|name| fields.get(name).is_some());
        if let Some((_, value)) = imported.borrow().iter().find(|(known, _)| !is_extended && *known == request) {
            return Ok(value.clone());
        }
        let object = if is_extended {
            extended(&host, &request, &fields)
        } else {
            host.meter.unmetered(|| import(&host, &request))
        };
        let value = object?.into_lua(lua)?;
        memory::check()?;
        if !is_extended {
            imported.borrow_mut().push((request, value.clone()));
        }
        Ok(value)
    };
    lua.globals().set("import", lua.create_function(function)?)
}

fn poses(file: PoseFile, fields: &Fields) -> Result<ObjectRef> {
    let [shot, actor] = POSE_FIELDS.map(|name| fields.with(name, Arg::text));
    let poses = fields.table.blame(file.of(shot?, actor?))?;
    let duration = poses.iter().map(|pose| pose.time).fold(0.0, f64::max);
    Ok(fixed_motion(Arc::new(PoseClip(poses)), Some(duration)))
}

/// A file, and how it is to be read.
#[derive(PartialEq)]
struct Request {
    model: ModelRequest,
    cutout: Cutout,
}

fn read_request(host: &Host, path: PathBuf, fields: &Fields) -> Result<Request> {
    let roles = fields.entries("roles")?;
    let roles = roles.iter().map(|(role, joint)| Ok(GivenRole { role: (*role).to_owned(), joint: joint.to()? }));
    let roles = roles.collect::<Result<_>>()?;
    let cutout = fields.with("cutout", |arg| read_cutout(host, arg))?.unwrap_or(Cutout::Never);
    if cutout != Cutout::Never && matches!(reader_for(&path), Some(Reader::Model(_) | Reader::Take(_))) {
        fields.forbid(&["cutout"], "is for pictures")?;
    }
    if !matches!(reader_for(&path), Some(Reader::Model(_))) {
        let only_of_models = [&MODEL_FIELDS[1..], &RIG_FIELDS].concat();
        fields.forbid(&only_of_models, "is for models; drawing and rig say such things of a picture")?;
    }
    let options = ModelOptions {
        roles,
        facing: fields.with("facing", |facing| facing.choice("facing", &FACINGS))?,
        height: fields.with("height", |height| height.within(1e-4, 1e5))?.map(|height| height as f32),
    };
    Ok(Request { model: ModelRequest { path, options }, cutout })
}

/// A model with the fields that a skeleton has for its rig.
fn extended(host: &Host, request: &Request, fields: &Fields) -> Result<ObjectRef> {
    let model = host.meter.unmetered(|| host.session.model(&request.model))?;
    let mut builder = model.extension();
    read_rig(fields, &mut builder, Axes::Figure)?;
    let mut figure = host.meter.unmetered(|| model.extended(builder))?;
    read_secondary_motion(fields, &mut figure)?;
    // A list of springs adds to those of an avatar's file.
    if !figure.springs.is_empty() {
        let is_kept = |own: &&SpringSpec| figure.springs.iter().all(|given| given.joint != own.joint);
        figure.springs = model.springs.iter().filter(is_kept).chain(&figure.springs).cloned().collect();
    }
    Ok(figure_object(figure))
}

fn import(host: &Host, Request { model: request, cutout }: &Request) -> Result<ObjectRef> {
    match reader_for(&request.path) {
        Some(Reader::Take(read)) => {
            let take = host.files().read(&request.path, read)?;
            let duration = take.duration();
            Ok(fixed_motion(Arc::new(take), Some(duration)))
        }
        Some(Reader::Model(_)) => host.session.model(request).map(figure_object),
        _ if !request.options.roles.is_empty() => host.session.model(request).map(figure_object),
        _ => {
            let artwork = read_art_cut_out(&request.path, cutout, host.files())?;
            Drawing::figure(&artwork, &PuppetSpec::plain(1.0, None), &host.files().notes, |puppet| puppet.finish())
                .map(figure_object)
        }
    }
}
