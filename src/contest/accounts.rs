//! Joining, signing in, passwords and tokens.

use super::events::{Event, Events};
use super::handle;
use super::limiter::{Limiter, Rate};
use super::rejection::{Rejection, Result};
use super::secret::{digest, secret};
use crate::course::contest::ContestSettings;
use crate::store::{NO_PASSWORD, Store, User, UserId};
use crate::sync::lock;
use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash};
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

const ONLY_BY_PROVIDER: &str = "players sign in here with their company account";
const PASSWORD_CHARS: std::ops::RangeInclusive<usize> = 8..=256;
/// A whole room may come from one address, and mistype.
const PER_ADDRESS: Rate = Rate { burst: 1000, interval: Duration::from_millis(500) };
const WRONG_PASSWORDS: Rate = Rate { burst: 10, interval: Duration::from_secs(6) };
const EXTRA_TOKENS: Rate = Rate { burst: 10, interval: Duration::from_secs(6) };

pub struct Accounts {
    store: Arc<Store>,
    events: Arc<Events>,
    by_address: Limiter<IpAddr>,
    /// Limits attempts for each handle and address together, so that a stranger cannot lock a player out.
    by_handle: Limiter<(IpAddr, UserId)>,
    tokens: Limiter<UserId>,
    organiser_code: Mutex<Option<blake3::Hash>>,
}

#[derive(serde::Deserialize)]
pub struct JoinRequest {
    pub handle: String,
    pub password: String,
    pub join_code: Option<String>,
    pub organiser_code: Option<String>,
}

impl Accounts {
    pub(super) fn new(store: Arc<Store>, events: Arc<Events>) -> Self {
        Self {
            store,
            events,
            by_address: Limiter::default(),
            by_handle: Limiter::default(),
            tokens: Limiter::default(),
            organiser_code: Mutex::default(),
        }
    }

    /// A code that makes one organiser, if there is none yet or another is asked for.
    pub fn invite_organiser(&self, even_if_there_is_one: bool) -> Result<Option<String>> {
        if !even_if_there_is_one && self.store.users()?.iter().any(|user| user.is_organiser) {
            return Ok(None);
        }
        let code = secret::<24>();
        *lock(&self.organiser_code) = Some(digest(&code));
        Ok(Some(code))
    }

    /// Comes before anything that hashes a password.
    pub fn admit_address(&self, from: IpAddr) -> Result<()> {
        let limited = self.by_address.take(from, PER_ADDRESS);
        limited.map_err(|wait| Rejection::TooFast("too many attempts from your address", wait))
    }

    pub fn ensure_may_join(settings: &ContestSettings, as_organiser: bool) -> Result<()> {
        if settings.is_interview && !as_organiser {
            return Err(Rejection::Forbidden("interviews here are by invitation, so there is no joining".into()));
        }
        Ok(())
    }

    /// Whether a new player may come in, however they sign in.
    pub(super) fn ensure_welcome(settings: &ContestSettings, join_code: Option<&str>) -> Result<()> {
        Self::ensure_may_join(settings, false)?;
        if settings
            .join_code
            .as_ref()
            .is_some_and(|code| join_code.map(|given| digest(given.trim())) != Some(digest(code)))
        {
            return Err(Rejection::Forbidden("the join code is missing or wrong; the organiser has it".into()));
        }
        Ok(())
    }

    /// Gives their first token.
    pub fn join(&self, request: &JoinRequest, settings: &ContestSettings) -> Result<String> {
        let has_organiser_code = |code: &Option<blake3::Hash>| *code == request.organiser_code.as_deref().map(digest);
        let is_organiser = request.organiser_code.is_some();
        let used_link =
            || Rejection::Forbidden("this organiser's link has been used, or is from an earlier start".into());
        if is_organiser && !has_organiser_code(&lock(&self.organiser_code)) {
            return Err(used_link());
        }
        if !is_organiser {
            settings.only_through().map_or(Ok(()), |_| Err(Rejection::Forbidden(ONLY_BY_PROVIDER.into())))?;
            Self::ensure_welcome(settings, request.join_code.as_deref())?;
        }
        let handle = handle::checked(&request.handle)?;
        let hash = hash_password(&request.password)?;
        let mut organiser_code = lock(&self.organiser_code);
        if is_organiser && !has_organiser_code(&organiser_code) {
            return Err(used_link());
        }
        let user = self.store.add_user(&handle, &hash, is_organiser)?;
        let user = user.ok_or_else(|| Rejection::Conflict("that handle is taken".into()))?;
        organiser_code.take_if(|_| is_organiser);
        drop(organiser_code);
        self.events.announce(Event::Account { user: user.id });
        self.new_token(&user)
    }

    pub fn sign_in(&self, handle: &str, password: &str, from: IpAddr, settings: &ContestSettings) -> Result<String> {
        let user = self.verify(handle, password, from)?;
        // Otherwise someone whom the provider no longer knows could stay for ever.
        if settings.only_through().is_some() && user.identity.is_some() && !user.is_organiser {
            return Err(Rejection::Forbidden(ONLY_BY_PROVIDER.into()));
        }
        self.new_token(&user)
    }

    /// Ends their other sessions, and gives a new token.
    pub fn change_password(&self, user: &User, old: &str, new: &str, from: IpAddr) -> Result<String> {
        let user = self.verify(&user.handle, old, from)?;
        let password_hash = hash_password(new)?;
        self.store.set_password(user.id, &password_hash, Some(&user.password_hash))?;
        self.events.announce(Event::Account { user: user.id });
        self.new_token(&User { password_hash, ..user })
    }

    /// Gives the new password, for the organiser to pass on.
    pub fn reset_password(&self, handle: &str) -> Result<String> {
        let user = self.user_named(handle)?;
        if user.password_hash.is_empty() {
            return Err(Rejection::Conflict("a candidate has no password; make them a new link".into()));
        }
        if user.password_hash == NO_PASSWORD {
            return Err(Rejection::Conflict(
                "they sign in with their company account, and have no password here".into(),
            ));
        }
        let password = secret::<9>();
        self.store.set_password(user.id, &hash_password(&password)?, None)?;
        self.events.announce(Event::Account { user: user.id });
        Ok(password)
    }

    /// Handles are on the boards, so how long this takes may tell that one exists.
    fn verify(&self, handle: &str, password: &str, from: IpAddr) -> Result<User> {
        const WRONG: Rejection = Rejection::SignIn("the handle or the password is wrong");
        let user = self.find(handle)?.ok_or(WRONG)?;
        let limited = self.by_handle.take((from, user.id), WRONG_PASSWORDS);
        limited.map_err(|wait| Rejection::TooFast("too many wrong passwords", wait))?;
        let hash = PasswordHash::new(&user.password_hash).map_err(|_| WRONG)?;
        Argon2::default().verify_password(password.as_bytes(), &hash).map_err(|_| WRONG)?;
        self.by_handle.forgive(&(from, user.id));
        Ok(user)
    }

    /// Makes another token, for use in a terminal.
    pub fn extra_token(&self, user: &User) -> Result<String> {
        let limited = self.tokens.take(user.id, EXTRA_TOKENS);
        limited.map_err(|wait| Rejection::TooFast("too many new tokens", wait))?;
        self.new_token(user)
    }

    pub fn new_token(&self, user: &User) -> Result<String> {
        // The prefix keeps a token from looking like a flag, and lets a secret scanner know it.
        let token = format!("up_{}", secret::<32>());
        let is_added = self.store.add_token(user, digest(&token).as_bytes())?;
        is_added.then_some(token).ok_or(Rejection::SignIn("the password has just been changed"))
    }

    pub fn sign_out(&self, user: &User, token: &str) -> Result<()> {
        self.store.remove_token(digest(token).as_bytes())?;
        self.events.announce(Event::Account { user: user.id });
        Ok(())
    }

    /// Ends their sessions and tokens, which outlast their account at a sign-in provider.
    pub fn sign_out_everywhere(&self, handle: &str) -> Result<()> {
        let user = self.user_named(handle)?;
        self.store.remove_tokens_of(user.id)?;
        self.events.announce(Event::Account { user: user.id });
        Ok(())
    }

    pub fn user_with_token(&self, token: &str) -> Result<Option<User>> {
        Ok(self.store.user_with_token(digest(token).as_bytes())?)
    }

    pub fn user_named(&self, handle: &str) -> Result<User> {
        self.find(handle)?.ok_or(Rejection::NotFound("player"))
    }

    fn find(&self, handle: &str) -> Result<Option<User>> {
        Ok(self.store.user_named(&handle::normalised(handle))?)
    }

    pub fn users(&self) -> Result<Vec<User>> {
        Ok(self.store.users()?)
    }
}

fn hash_password(password: &str) -> Result<String> {
    if !PASSWORD_CHARS.contains(&password.chars().count()) {
        let (least, most) = PASSWORD_CHARS.into_inner();
        return Err(Rejection::Invalid(format!("a password is {least} to {most} characters")));
    }
    let hash = Argon2::default().hash_password(password.as_bytes());
    Ok(hash.map_err(|error| Rejection::Unavailable(format!("cannot hash the password: {error}")))?.to_string())
}
